"""The stack as a whole: its options, and the parts that they choose."""
