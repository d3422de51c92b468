from django.urls import path

from pbp.web.push import browser, installing, views

urlpatterns = [
    path("push/", views.index, name="push"),
    path("push/devices/", views.device_buttons, name="push-devices"),
    path("push/state/", browser.state, name="push-state"),
    path("push/subscription/", browser.subscription, name="push-subscription"),
    path("push/not-now/", browser.not_now, name="push-not-now"),
    path("service-worker.js", installing.worker, name="service-worker"),
    path("offline/", installing.offline, name="offline"),
]
