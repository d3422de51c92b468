"""Push: devices, choices, the service worker and the offline page."""
