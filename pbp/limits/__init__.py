"""An account's limits, which hold across all its campaigns: its rates and its quota."""
