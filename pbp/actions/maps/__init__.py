"""Maps: their pictures, pins, covers and markers."""
