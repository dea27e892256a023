"""python -m scripts.rehearsal FOLDER [OPTION...], where the options are those of `adios-bench run`."""

import os
import shutil
import subprocess
import sys
from pathlib import Path
from typing import Any

import pandas as pd
import yaml

from benchmarks import analysis, config
from scripts.rehearsal.host import Host, serving
from scripts.rehearsal.sources import SOURCES
from scripts.rehearsal.staging import save_encoder, stage, stage_protocol

CONFIGURATION = "rehearsal.yaml"
PRINTED = Path(analysis.__file__).with_name("printed")
ROWS_OF = {"table3": ["dataset", "setting"], "table4": ["dataset", "method"]}
DATASETS_OF = {"figure1": ["delicious"], "new-rows": ["delicious"]}
DATASETS_OF |= dict.fromkeys(["figure2", "table4-walk", "orders"], ("delicious", "mediamill"))


def rehearse(folder: Path, options: list[str]) -> list[str]:
    """Run the suite in an empty `folder`, and return what fell short."""
    if (folder / CONFIGURATION).is_file():
        shutil.rmtree(folder)
    elif folder.exists() and any(folder.iterdir()):
        return [f"{folder} holds other files than an earlier rehearsal's. Name another folder."]
    folder.mkdir(parents=True, exist_ok=True)
    (folder / CONFIGURATION).touch()

    with serving() as host:
        (folder / CONFIGURATION).write_text(
            yaml.safe_dump(_settings(folder, host), sort_keys=False), encoding="utf-8"
        )
        command = [sys.executable, "-c", "from benchmarks.cli import main; main()", "run", "paper"]
        command += ["--workdir", str(folder), "--configfile", str(folder / CONFIGURATION), *options]
        variables = {"ADIOS_OFFLINE": "0", "ADIOS_DATA_MIRROR": "", "no_proxy": "127.0.0.1"}
        status = subprocess.run(command, env=os.environ | variables, check=False).returncode
    print(f"The host broke off {len(host.requests)} downloads; {len(host.resumed)} went on from the break.")
    if status:
        return [f"The run ended with status {status}."]
    never_asked_for = [f"{path} was not downloaded." for path in host.files if host.requests[path] < 2]
    return never_asked_for + gaps(folder / "results" / "paper")


def _settings(folder: Path, host: Host) -> dict[str, Any]:
    settings = config.read_changes(Path(__file__).with_name("settings.yaml"))
    changes, shipped = {}, config.load({})
    for name, entry in shipped["datasets"].items():
        if name in SOURCES:
            print(f"Generating {name}, with 1/{SOURCES[name][1]} of its rows.", flush=True)
            changes[name] = stage(name, entry, host)
        elif "sources" in entry:  # Downloads are on, so no real address may stay.
            changes[name] = {"sources": [{"files": {"not-rehearsed": {}}}]}
    save_encoder(folder / "untrained-encoder")
    changes["sun2012"]["encoder"] = "./untrained-encoder"
    protocols = {
        name: stage_protocol(own, shipped["datasets"], host)
        for name, own in shipped["experiments"].items()
        if "orders" in own
    }
    return config.merged(settings, {"datasets": changes, "experiments": protocols})


def gaps(results: Path) -> list[str]:
    """What the paper shows for a dataset, and the run has no figures of its own for."""
    printed = {table: pd.read_csv(PRINTED / f"{table}.csv") for table in ("table2", "table3", "table4")}
    metrics = pd.read_csv(results / "metrics.csv").query("metric == 'macro_f1' and value.notna()")
    wanted = {table: printed[table][columns] for table, columns in ROWS_OF.items()}
    theirs = {"mlp": "mlp-authors", "adios-rnd": "adios-rnd-authors", "adios-mbc": "adios-authors"}
    wanted["table4-authors"] = wanted["table4"].replace({"method": theirs})
    wanted |= {name: pd.DataFrame({"dataset": datasets}) for name, datasets in DATASETS_OF.items()}
    missing = []
    for experiment, rows in wanted.items():
        found = set(metrics.loc[metrics.experiment == experiment, rows.columns].itertuples(index=False))
        absent = [row for row in rows.itertuples(index=False) if row not in found]
        missing += [f"{experiment} lacks {', '.join(row)}." for row in absent]

    drawn = {n: pd.read_csv(results / "tables" / f"table{n}.csv", dtype=str) for n in (1, 2, 5)}
    counted = drawn[2].Dataset[drawn[2].Features.str.isdecimal() & ~drawn[2].Dataset.str.contains("paper")]
    missing += [
        f"table2 lacks {name}." for name in set(printed["table2"].dataset) - {*counted.str.split().str[0]}
    ]
    if drawn[1].empty:
        missing.append("table1 is empty.")
    if drawn[5].query("Method == 'Datasets'")["maF1 rank"].iloc[0] != "5":
        missing.append("table5 does not rank the methods over five datasets.")
    return missing


if __name__ == "__main__":
    if faults := rehearse(Path(sys.argv[1]).absolute(), sys.argv[2:]):
        sys.exit("\n".join(["The rehearsal failed.", *faults]))
    print("All five datasets reached every table that the paper gives them. The data is generated.")
