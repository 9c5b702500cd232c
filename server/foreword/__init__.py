"""Foreword: the application around `lmcore`."""
