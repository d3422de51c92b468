"""The base of the admin's pages: read-only, with capped counts, and changes as named tasks."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, ClassVar

from django import forms
from django.contrib import admin, messages
from django.core.paginator import Paginator
from django.db.models import Model, Q, QuerySet
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.template.loader import render_to_string
from django.urls import URLPattern, path, reverse

from games.refusal import Refusal
from pbp.web.fields import LineField
from pbp.web.submissions import posted

MOST_LISTED = 1000


def page_of(row: Model) -> str:
    return reverse(f"admin:{row._meta.app_label}_{row._meta.model_name}_change", args=[row.pk])


def links_to(rows: Iterable[tuple[Model, object, str]], *, in_lines: bool = False) -> str:
    """Links to these rows' pages, each with its label and any note."""
    links = [(page_of(row), label, note) for row, label, note in rows]
    return render_to_string("admin/_links.html", {"links": links, "in_lines": in_lines})


class Capped(Paginator[Any]):
    """Counting a whole table slows with its size. Older rows are found by searching."""

    @cached_property
    def count(self) -> int:
        rows: Any = self.object_list
        return int(rows.order_by().values("pk")[:MOST_LISTED].count())


@dataclass(frozen=True)
class Task:
    """Something that the host can do to a row, after a page that says what will happen."""

    key: str
    label: str
    explanation: str
    run: Callable[..., str]  # takes the request, the row and any answer; says what it did
    offered: Callable[[Any], object] = lambda row: True
    question: str = ""


class ReadOnly(admin.ModelAdmin[Any]):
    """Shows the columns that it names and no others, so a new secret never shows by default."""

    shown = Q()  # which rows
    details: Sequence[str] = ()  # on a row's own page, after the list's columns
    tasks: Sequence[Task] = ()
    actions = None
    ordering = ["-pk"]
    sortable_by: ClassVar[Any] = ()
    paginator = Capped
    list_per_page = list_max_show_all = 50
    show_full_result_count = False
    show_facets = admin.ShowFacets.NEVER
    view_on_site = False
    change_form_template = "admin/row.html"

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def get_queryset(self, request: HttpRequest) -> QuerySet[Any]:
        return super().get_queryset(request).filter(self.shown)

    def get_fields(self, request: HttpRequest, obj: Any = None) -> Any:
        return self.fields or [*self.list_display, *self.details]

    def lookup_allowed(self, lookup: str, value: Any, request: Any = None) -> bool:
        """Django allows a filter on any column, by which a hidden one could be guessed."""
        offered = [getattr(each, "parameter_name", each) for each in self.list_filter]
        return lookup.removesuffix("__exact") in offered

    def get_changelist_instance(self, request: HttpRequest) -> Any:
        changelist: Any = super().get_changelist_instance(request)
        changelist.title = str(self.opts.verbose_name_plural).capitalize()
        changelist.capped = changelist.result_count == MOST_LISTED
        return changelist

    def render_change_form(self, request: HttpRequest, context: Any, *args: Any, **kw: Any) -> Any:
        row = context["original"]
        if row is not None:
            context |= {"title": str(row), "subtitle": None}
            context["tasks"] = [task for task in self.tasks if task.offered(row)]
        return super().render_change_form(request, context, *args, **kw)

    def get_urls(self) -> list[URLPattern]:
        name = f"{self.opts.app_label}_{self.opts.model_name}_task"
        view = self.admin_site.admin_view(self.task_view)
        return [path("<int:pk>/do/<slug:key>/", view, name=name), *super().get_urls()]

    def task_view(self, request: HttpRequest, pk: int, key: str) -> HttpResponse:
        row = self.get_object(request, str(pk))
        task = next((task for task in self.tasks if task.key == key), None)
        if row is None or task is None:
            raise Http404
        if not task.offered(row):
            messages.warning(request, f"“{task.label}” no longer applies here.")
            return redirect(page_of(row))
        form = forms.Form(posted(request))
        if task.question:
            form.fields["answer"] = LineField(label=task.question, max_length=200)
        if form.is_valid():
            try:
                messages.success(request, task.run(request, row, *form.cleaned_data.values()))
            except Refusal as refusal:
                form.add_error(None, refusal.message)
            else:
                if row.pk is not None:
                    self.log_change(request, row, task.label)
                if self.get_queryset(request).filter(pk=pk).exists():
                    return redirect(page_of(row))
                return redirect(f"admin:{self.opts.app_label}_{self.opts.model_name}_changelist")
        context = {
            "title": f"{task.label}: {row}",
            "task": task,
            "form": form,
            "back": page_of(row),
        }
        return render(request, "admin/task.html", self.admin_site.each_context(request) | context)
