"""From a claim to a verdict: run the kernel and the search within a time limit, and record the result."""
