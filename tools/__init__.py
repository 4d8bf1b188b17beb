"""Programs for developers: benchmarks, sample data and mutation testing."""
