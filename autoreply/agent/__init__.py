"""The one loop through which every model call goes."""
