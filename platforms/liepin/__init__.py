"""猎聘 (www.liepin.com)."""
