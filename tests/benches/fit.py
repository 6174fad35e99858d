"""Times `animtune fit` on a million samples: plain CSV against numpy's loadtxt and polyfit, and each other form against
plain CSV. Times are processor seconds, the best of several rounds that take the forms in turn.

    cargo build --release && python3 tests/benches/fit.py target/release/animtune
"""

import json
import os
import subprocess
import sys
import tempfile
import time
import zipfile
from dataclasses import dataclass
from pathlib import Path

# numpy's idle threads would add to its processor time.
os.environ["OPENBLAS_NUM_THREADS"] = "1"
import numpy

ROWS = 1_000_000
ROUNDS = 5
SLOPE = 2.9


@dataclass
class Form:
    name: str
    # `v` is the speed, `x` and `z` its parts, `r` the rate and `t` the time.
    row: str
    start: str = ""
    end: str = ""
    encoding: str = "utf-8"
    decimal: str = "."


PLAIN = Form("plain CSV", "{v:.6f},{r:.6f}\n", "velocity,anim_speed\n")
UNITY_TRACE = "UnityEngine.Debug:Log (object)\nPlayer:Update () (at Assets/Player.cs:42)\n\n"
FORMS = [
    Form("quoted CSV", '"{v:.6f}","{r:.6f}"\r\n', '"velocity","anim_speed"\r\n'),
    Form("decimal commas", "{v:.6f};{r:.6f}\n", "velocity;anim_speed\n", decimal=","),
    Form("CSV with a clip and a name", "{t:.3f},Player,jog,{v:.6f},{r:.6f}\n", "time,character,clip,speed,rate\n"),
    Form("a column for each axis", "{t:.3f},{x:.6f},0,{z:.6f},{r:.6f}\n", "time,vel_x,vel_y,vel_z,rate\n"),
    Form("key=value", "[{t:.3f}] velocity={v:.6f} animSpeed={r:.6f}\n"),
    Form("key=value in UTF-16", "[{t:.3f}] velocity={v:.6f} m/s animSpeed={r:.6f}x\r\n", encoding="utf-16"),
    Form("separate lines", "Speed: {v:.6f}\nAnim Speed: {r:.6f}\n"),
    Form("Unreal's vectors", "LogTemp: Warning: Velocity: X={x:.3f} Y={z:.3f} Z=0.000 PlayRate: {r:.4f}\n"),
    Form("rich text with stack traces", "<color=green>[Anim]</color> speed=<b>{v:.3f}</b> rate=<b>{r:.3f}</b>\n" + UNITY_TRACE),
    Form("JSON Lines", '{{"speed": {v:.6f}, "rate": {r:.6f}}}\n'),
    Form("JSON Lines with vectors", '{{"t": {t}, "velocity": {{"x": {x}, "y": 0, "z": {z}}}, "animSpeed": {r}}}\n'),
    Form("JSON", '\n  {{\n    "speed": {v:.6f},\n    "rate": {r:.6f}\n  }},', '{"samples": [', '{"speed": 1, "rate": 3.46}]}'),
]


def samples(bends: bool = False) -> list[tuple[float, float]]:
    random = numpy.random.default_rng(1)
    velocity = random.uniform(0.5, 6.5, ROWS)
    rate = (velocity % 2.2 if bends else SLOPE * velocity) + 0.56 + random.normal(0, 0.05, ROWS)
    return list(zip(velocity.tolist(), rate.tolist()))


def write_text(path: Path, form: Form, pairs: list[tuple[float, float]]) -> Path:
    rows = (form.row.format(t=row / 60, v=v, x=0.6 * v, z=0.8 * v, r=r) for row, (v, r) in enumerate(pairs))
    path.write_bytes((form.start + "".join(rows) + form.end).replace(".", form.decimal).encode(form.encoding))
    return path


def write_workbook(path: Path, pairs: list[tuple[float, float]]) -> Path:
    """The fewest parts that make an xlsx file."""
    kinds = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
    link = '<Relationships><Relationship Id="a" Type="' + kinds + '/{}" Target="{}"/></Relationships>'
    row = '<row r="{n}"><c r="A{n}"><v>{v:.6f}</v></c><c r="B{n}"><v>{r:.6f}</v></c></row>'
    rows = "".join(row.format(n=number, v=v, r=r) for number, (v, r) in enumerate(pairs, 1))
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as book:
        book.writestr("_rels/.rels", link.format("officeDocument", "xl/workbook.xml"))
        book.writestr("xl/_rels/workbook.xml.rels", link.format("worksheet", "worksheets/a.xml"))
        book.writestr("xl/workbook.xml", f'<workbook xmlns:r="{kinds}"><sheets><sheet name="a" r:id="a"/></sheets></workbook>')
        book.writestr("xl/worksheets/a.xml", f"<worksheet><sheetData>{rows}</sheetData></worksheet>")
    return path


@dataclass
class Cost:
    seconds: float
    megabytes: float


def fit(program: str, log: Path, bends: bool) -> Cost:
    """The whole command's cost. GNU time reports the peak memory."""
    before = os.times()
    ran = subprocess.run(["/usr/bin/time", "-f", "%M", program, "fit", log, "--json"], check=True, capture_output=True)
    seconds = sum(os.times()[2:4]) - sum(before[2:4])
    result = json.loads(ran.stdout)
    slopes = [round(segment["slope"], 2) for segment in result["segments"]]
    assert result["samples"] >= ROWS and slopes == ([1, 1, 1] if bends else [SLOPE]), result
    return Cost(seconds, int(ran.stderr.split()[-1]) / 1000)


def numpy_seconds(log: Path) -> float:
    """Without starting Python or importing numpy."""
    start = time.process_time()
    numpy.polyfit(*numpy.loadtxt(log, delimiter=",", skiprows=1).T, 1)
    return time.process_time() - start


def main(program: str, folder: Path) -> None:
    straight, bent = samples(), "plain CSV that bends"
    logs = {PLAIN.name: write_text(folder / "plain", PLAIN, straight), bent: write_text(folder / "bent", PLAIN, samples(True))}
    numpy_times = {name: [] for name in logs}
    logs |= {form.name: write_text(folder / str(index), form, straight) for index, form in enumerate(FORMS)}
    logs["xlsx"] = write_workbook(folder / "book.xlsx", straight)

    costs = {name: [] for name in logs}
    for _ in range(ROUNDS):
        for name, log in logs.items():
            costs[name].append(fit(program, log, name == bent))
            if name in numpy_times:
                numpy_times[name].append(numpy_seconds(log))

    best = {name: min(rounds, key=lambda cost: cost.seconds) for name, rounds in costs.items()}
    plain = best[PLAIN.name]
    for name, cost in best.items():
        ratios = f"{cost.seconds / plain.seconds:.1f} and {cost.megabytes / plain.megabytes:.2f} times plain CSV"
        against_numpy = f"; {cost.seconds / min(numpy_times[name]):.2f} of numpy's time" if name in numpy_times else ""
        size = logs[name].stat().st_size / 1e6
        print(f"{name} ({size:.0f} MB): {cost.seconds:.2f} s, {cost.megabytes:.0f} MB; {ratios}{against_numpy}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(sys.argv[1], Path(scratch))
