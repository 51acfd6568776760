"""The app in the browser. It keeps people's projects, and calls what the API calls."""
