from typing import Any

from django.core.management.base import CommandParser

from webapp.console.model_command import ModelCommand


class Command(ModelCommand):
    def add_arguments(self, parser: CommandParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("--json", action="store_true", help="print JSON in place of the table")

    def handle(self, *args: Any, **options: Any) -> None:
        from classify.evaluation.report import Evaluation

        model, predictions = self.predict_inputs(options)
        report = Evaluation.of(predictions, model)
        if options["json"]:
            self.write_json_lines([report.to_json()])
        else:
            self.stdout.write(report.table())
        for remark in report.remarks():
            self.note(f"Warning: {remark}")
