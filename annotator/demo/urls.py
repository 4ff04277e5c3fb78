from django.urls import path

from annotator.demo import views

urlpatterns = [
    path("demo", views.sign_in),
    path("api/demo/switch", views.Switch.as_view()),
]
