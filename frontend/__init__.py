"""The `xdsl_pir` package."""
