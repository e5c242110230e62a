"""What the families of ops share, and other code that computes on their terms."""
