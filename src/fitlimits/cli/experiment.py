"""`fitlimits experiment build`, `serve` and `export`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from fitlimits.cli.reproduce import PASS_THROUGH, run_workflow

app = typer.Typer(help="Run the three human experiments.", no_args_is_help=True)

Database = Annotated[Path, typer.Option(metavar="FILE", help="The SQLite file of responses.")]
DATABASE, SITE = Path("responses.sqlite"), Path("results/experiment_site")


@app.command(context_settings=PASS_THROUGH)
def build(context: typer.Context) -> None:
    """Build results/experiment_site from config.yaml. Further arguments go to Snakemake."""
    from fitlimits.collection.site import find_npm

    find_npm()
    run_workflow(["experiment_site", *context.args])


@app.command()
def serve(
    site: Annotated[Path, typer.Option(metavar="FOLDER", help="The built site.")] = SITE,
    database: Database = DATABASE,
    host: Annotated[
        str, typer.Option(metavar="ADDRESS", help="The address to listen on.")
    ] = "127.0.0.1",
    port: Annotated[
        int, typer.Option(min=0, max=65535, metavar="N", help="0 takes any free port.")
    ] = 8000,
) -> None:
    """Serve the experiments and store each response as it is given."""
    from fitlimits.collection import server

    server.serve(site, database, host, port)


@app.command()
def export(
    database: Database = DATABASE,
    output: Annotated[
        Path, typer.Option(metavar="FOLDER", help="Where to write the tables.")
    ] = Path("responses"),
    byte_order_mark: Annotated[
        bool, typer.Option(help="Mark a file with accents as UTF-8, which Excel needs.")
    ] = True,
) -> None:
    """Write the responses as CSV.

    The tables are drawings, ranks, closing and participants.
    """
    from fitlimits.collection.export import export_tables, is_ascii
    from fitlimits.tables.writer import write_csv

    tables = export_tables(database)
    output.mkdir(parents=True, exist_ok=True)
    for name, table in tables.items():
        marked = byte_order_mark and not is_ascii(table)
        write_csv(table, output / f"{name}.csv", encoding="utf-8-sig" if marked else "utf-8")
        print(f"{output / name}.csv: {len(table)} rows", file=sys.stderr)
