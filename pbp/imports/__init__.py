"""Posts that were brought from another site, and who wrote them there."""
