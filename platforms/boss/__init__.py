"""BOSS直聘 (www.zhipin.com)."""
