"""The one model in three dimensions: for the cutaway in the PDF, the one that turns in a browser, and GLB."""
