"""The models of images and drafts."""
