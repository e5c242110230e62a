"""The native back end. `docs/performance.md` tells how the parts fit together."""
