"""Adding, listing and retiring NPCs, squads' head counts, and the GM's library."""
