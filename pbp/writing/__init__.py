"""The models of uploads and drafts."""
