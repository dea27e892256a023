"""What every method shares: the base class, its thresholds and saving, and tools for arrays."""
