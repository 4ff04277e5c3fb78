"""Every form that takes a password counts the attempt first."""

from typing import Any

from django import forms
from django.contrib.auth import forms as auth
from django.http import HttpRequest

from annotator.accounts.models import User
from annotator.accounts.throttling import count_attempt, forget_attempts


class SignInForm(auth.AuthenticationForm):
    error_messages = {
        **auth.AuthenticationForm.error_messages,
        "invalid_login": "That name and password do not match.",
    }

    def clean(self) -> dict[str, Any]:
        if self.request and not self.errors:
            count_attempt(self.request, self.cleaned_data["username"])
        return super().clean()


class OwnerForm(forms.Form):
    """Asks for the present password, in case someone else has found the session open."""

    old_password = forms.CharField(
        label="Present password",
        strip=False,
        widget=forms.PasswordInput({"autocomplete": "current-password", "autofocus": True}),
    )

    def __init__(self, request: HttpRequest, **options: Any) -> None:
        super().__init__(**options)
        assert isinstance(request.user, User)
        self.request, self.owner = request, request.user

    def clean_old_password(self) -> None:
        count_attempt(self.request, self.owner.username)
        if not self.owner.check_password(self.cleaned_data["old_password"]):
            raise forms.ValidationError("That is not your present password.")
        forget_attempts(self.owner.username)


class ChangePasswordForm(OwnerForm, auth.SetPasswordForm):  # type: ignore[type-arg]
    field_order = ["old_password"]

    def __init__(self, request: HttpRequest, **options: Any) -> None:
        super().__init__(request, user=request.user, **options)


class EmailForm(OwnerForm):
    email = forms.EmailField(required=False, max_length=254)


class ForgottenForm(forms.Form):
    email = forms.EmailField(widget=forms.EmailInput({"autocomplete": "email", "autofocus": True}))

    def __init__(self, request: HttpRequest, **options: Any) -> None:
        super().__init__(**options)
        self.request = request

    def clean_email(self) -> str:
        count_attempt(self.request, f"mail to {self.cleaned_data['email']}")
        return str(self.cleaned_data["email"])
