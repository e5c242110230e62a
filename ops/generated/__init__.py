"""Written by `pir-opgen generate` from the tables in `ops/families`."""
