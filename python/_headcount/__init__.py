"""The extension module behind `headcount`. Nothing here is a stable interface."""
