"""Compiles the one template that is rendered for every match to more direct Python than Jinja would."""

from typing import Any

from jinja2 import Environment, nodes
from jinja2.compiler import CodeGenerator, Frame
from markupsafe import Markup, escape

MATCH_TEMPLATE = "arena/match.html"


class _Compiler(CodeGenerator):
    """Jinja's allowances for dicts, missing attributes and context functions would be over half of a page's time."""

    def visit_Getattr(self, node: nodes.Getattr, frame: Frame) -> None:  # noqa: N802
        if self.name != MATCH_TEMPLATE:
            return super().visit_Getattr(node, frame)
        self.visit(node.node, frame)
        return self.write(f".{node.attr}")

    def visit_Call(self, node: nodes.Call, frame: Frame, forward_caller: bool = False) -> None:  # noqa: N802
        is_plain = not (forward_caller or node.kwargs or node.dyn_args or node.dyn_kwargs)
        if not (self.name == MATCH_TEMPLATE and isinstance(node.node, nodes.Getattr) and is_plain):
            return super().visit_Call(node, frame, forward_caller=forward_caller)
        self.visit(node.node, frame)
        self.write("(")
        for argument in node.args:
            self.visit(argument, frame)
            self.write(", ")
        return self.write(")")

    def _output_child_pre(self, node: nodes.Expr, frame: Frame, finalize: Any) -> None:
        if frame.eval_ctx.autoescape and not frame.eval_ctx.volatile:
            return self.write("environment.escaped(")
        return super()._output_child_pre(node, frame, finalize)


class DirectEnvironment(Environment):
    """An environment without `finalize`, whose templates are compiled in that way."""

    code_generator_class = _Compiler

    @staticmethod
    def escaped(value: Any) -> str:
        """What `escape` gives, without the cost of making a `Markup` that is only going to be joined."""
        if type(value) is not str:
            return value if type(value) is Markup else escape(value)
        text = value.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
        return text.replace('"', "&#34;").replace("'", "&#39;")
