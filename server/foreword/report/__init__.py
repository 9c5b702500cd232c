"""The fluency report: `assess` each document, then `write_report`."""

from foreword.report.assessment import Assessment, assess
from foreword.report.page import is_report, write_report

__all__ = ["Assessment", "assess", "is_report", "write_report"]
