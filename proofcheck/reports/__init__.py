"""`report`: tables, errata, coverage and pictures, computed from targets and guarded by a lock file."""
