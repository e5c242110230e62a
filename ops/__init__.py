"""The op table, and each op's type rule, numpy kernel and gradient rule. Knows nothing of xDSL."""
