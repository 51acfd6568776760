"""What each address answers. They are for the app's own pages, and are no public interface."""
