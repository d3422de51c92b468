"""Telling people what happened: in the site, by mail and on Discord."""
