"""Step 3: from a RawMap and its meanings to a Level."""
