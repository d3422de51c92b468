"""What is handed to the table: PDFs, pages, and rolls on a page's random tables."""
