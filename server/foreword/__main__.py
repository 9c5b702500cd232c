from foreword.cli import main

main(prog_name="foreword")
