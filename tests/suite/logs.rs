use crate::support::*;
use animtune::{
    import::{
        Decimal,
        log::{self, Log, LogError, LogOptions},
    },
    preset::{RateUnit, SpeedUnit},
};
use proptest::prelude::*;

const PAIRS: [(f64, f64); 3] = [(0.5, 2.1), (1.0, 3.4), (2.25, 7.2)];

fn read(bytes: impl AsRef<[u8]>) -> Result<Log, LogError> {
    log::parse(bytes.as_ref(), "log".as_ref(), &LogOptions::default())
}

fn pairs(log: &Log) -> Vec<(f64, f64)> {
    log.readings.iter().map(|reading| (reading.velocity, reading.rate)).collect()
}

fn skipped_lines(log: &Log) -> Vec<usize> {
    log.skipped.iter().map(|row| row.line).collect()
}

const FORMS: &[&str] = &[
    "velocity,anim_speed\n0.5,2.1\n1,3.4\n2.25,7.2",
    "0.5,2.1\r\n1,3.4\r\n2.25,7.2\r\n",
    "# v y\r0.5 2.1\r  1   3.4\r2.25 7.2\r",
    "\u{feff}Messung 3;;\n;;\nGeschwindigkeit (m/s);Animationstempo;Notiz\n0,5;2,1;\n1;3,4;\"a; b\nc\"\n2,25;7,2;5\" weit\n;;\n",
    "0,5;2,1\n1;3,4\n2,25;7,2\n",
    "Time\tPlayRate\tSpeed\n3\t2.1\t0.5\n15.5\t3.4\t1\n28\t7.2\t2.25\n",
    "\"Movement Rate\",\"Animation Speed\"\n\"0,5\",\"2,1\"\n1,\"3,4\"\n\"2,25\",\"7,2\"\n",
    ",x,y,ground_speed,speed_scale\n0,9,9,0.5,2.1\n1,9,9,1,3.4\n2,9,9,2.25,7.2\n",
    "speed,rate\n0.5,2.1\n\nspeed,rate\n1,3.4\n# paused\n2.25,7.2\n",
    "speed,rate\nm/s,-\n０．５,2.1\n1,3.4\n2.25,7.2\n",
    "speed,rate\n-0.5,2.1\n1,3.4\n-2.25,-7.2\n",
    "[0.012] Loaded in 412 ms, frameRate=60\n[3.0] ZoA sample: velocity=0.50 animSpeed=2.10\n   at Log () (Player.cs:88)\n\
     [4] ZoA sample: velocity=1.00 animSpeed=3.40\n[5] Warning: 2 listeners\n[6] ZoA sample: animSpeed=7.20 velocity=2.25\n",
    "12:00:01 speed: 0,5, anim speed: 2,1\n12:00:02 speed: 1, anim speed: 3,4\n12:00:03 speed: 2,25, anim speed: 7,2\n",
    "LogTemp: Speed=0.5f,PlayRate=2.1f\nLogTemp: Speed=1f,PlayRate=3.4f\nLogTemp: Speed=2.25f,PlayRate=7.2f\n",
    "a=0.5 b=2.1\na=1 b=3.4\nloaded=1\na=2.25 b=7.2\n",
    r#"[{"velocity": 0.5, "animSpeed": 2.1}, {"animSpeed": "3.4", "velocity": 1}, {"velocity": 2.25, "animSpeed": 7.2}]"#,
    r#"{"game": "x", "data": {"samples": [[0.5, 2.1], [1, 3.4], [2.25, 7.2]]}}"#,
    r#"{"anim_speed": [2.1, 3.4, 7.2], "velocity": [0.5, 1, 2.25]}"#,
    "{\"t\":1,\"player\":{\"speed\":0.5},\"anim\":{\"speed\":2.1}}\n{\"t\":2,\"event\":\"jump\"}\n\
     {\"t\":3,\"player\":{\"speed\":1},\"anim\":{\"speed\":3.4}}\n{\"t\":4,\"player\":{\"speed\":2.25},\"anim\":{\"speed\":7.2}}\n",
    "[0.5, 2.1]\n[1, 3.4]\n[2.25, 7.2]\n",
    "I 10:00 {\"speed\": 0.5, \"rate\": 2.1}\nI 10:01 {\"speed\": 1, \"rate\": 3.4}\nI 10:02 {\"speed\": 2.25, \"rate\": 7.2}\n",
    "Run 2: speed=3 tests, 4 takes\nvelocity|anim_speed\n0.5|2.1\n1|3.4\n2.25|7.2\n",
    "\u{1b}[32mINFO\u{1b}[0m \u{1b}[3mspeed\u{1b}[0m\u{1b}[2m=\u{1b}[0m0.5 rate=2.1\nspeed=[b]1[/b] rate=[color=red]3.4[/color]\n\
     <color=#ff0000>speed:</color> <i>2.25</i> rate: <size=20>7.2</size>\n",
    "speed=0.5 m/s, rate=2.1 x\nspeed=1m/s rate=3.4x\nspeed=2.25 (m/s) rate=7.2\n",
    "Speed (m/s): 0.5 | Rate: 2.1\nSpeed (m/s): 1 | Rate: 3.4\nSpeed (m/s): 2.25 | Rate: 7.2\n",
    "spawn rate=9 speed=0.5 anim=2.1\nspawn rate=8 speed=1 anim=3.4\nspawn rate=9 speed=2.25 anim=7.2\n",
    "maxSpeed=6 speed=0.5 and rate=2.1\nmaxSpeed=6 speed=1 and rate=3.4\nmaxSpeed=6 speed=2.25 and rate=7.2\n",
    "Player speed=0.5 Animator speed=2.1\nPlayer speed=1 Animator speed=3.4\nPlayer speed=2.25 Animator speed=7.2\n",
    "x=7 y=8\nspeed=0.5 rate=2.1\nx=7 y=9\nspeed=1 rate=3.4\nspeed=2.25 rate=7.2\n",
    "sample: x=0.5 y=2.1\nsample: x=1 y=3.4\nsample: x=2.25 y=7.2\n",
    "[1] Speed: 0.5\nDebug:Log (A.cs:4)\n[1] Rate: 2.1\n[2] Speed: 1\n[2] Rate: 3.4\n\n[3] Speed: 2.25\n[3] Rate: 7.2\n",
    "PlayRate=2.1\nVelocity=0.5\nPlayRate=3.4\nVelocity=1\nPlayRate=7.2\nVelocity=2.25\n",
    "{\"speed\":0.5}\n{\"rate\":2.1}\n{\"speed\":1}\n{\"rate\":3.4}\n{\"speed\":2.25}\n{\"rate\":7.2}\n",
    "{\n\"speed\": 0.5,\n\"rate\": 2.1\n}\n{\n\"speed\": 1,\n\"rate\": 3.4\n}\n{\n\"speed\": 2.25,\n\"rate\": 7.2\n}\n",
    r#"{"tags": ["a]", "b\""], "path": [[7, 8], [9, 9]], "rows": [["speed", "rate"], [0.5, 2.1], [1, 3.4], [2.25, 7.2]]}"#,
    r#"{"velocity": [[0.5, 0, 0], [0, 0, 1], [2.25, 0, 0]], "rate": [2.1, 3.4, 7.2]}"#,
    "t,velocity,rate\n1,(0.5, 0.0, 0.0),2.1\n2,\"(0.0, 0.0, 1.0)\",3.4\n3,(2.25, 0.0, 0.0),7.2\n",
    "vx,vz,rate\n0.5,0,2.1\n0,-1,3.4\n2.25,0,7.2\n",
];

#[test]
fn every_form_gives_the_same_samples() {
    for text in FORMS {
        let log = read(text).unwrap_or_else(|error| panic!("{text:?}: {error}"));
        assert_eq!((pairs(&log), &log.skipped), (PAIRS.to_vec(), &vec![]), "{text:?}");
    }
}

#[test]
fn every_encoding_gives_the_same_samples() {
    let text = "velocity;anim_speed;note\r\n0.5;2.1;\r\n1;3.4;Füße\r\n2.25;7.2;\r\n";
    let wide = |mark: &str, bytes: fn(u16) -> [u8; 2]| {
        format!("{mark}{text}").encode_utf16().flat_map(bytes).collect::<Vec<_>>()
    };
    for bytes in [wide("\u{feff}", u16::to_le_bytes), wide("\u{feff}", u16::to_be_bytes), text.into()] {
        let log = read(bytes).unwrap();
        assert_eq!((pairs(&log), log.warnings().count()), (PAIRS.to_vec(), 0));
    }
    let latin = read(text.chars().map(|c| c as u8).collect::<Vec<_>>()).unwrap();
    assert_eq!(pairs(&latin), PAIRS);
    mentions(latin.warnings().collect::<String>(), &["line 3", "UTF-8"]);
    mentions(read(wide("", u16::to_le_bytes)).unwrap_err(), &["UTF-16", "byte-order mark"]);
}

#[test]
fn one_bad_byte_is_named_by_its_line_and_spoils_no_other_text() {
    let rows = "Gehen_ü,1,2,\r\nGehen_ü,2,4,\r\n".repeat(10_000);
    let log =
        read([format!("clip,speed,rate,note\r\n{rows}Gehen_ü,3,6,").as_bytes(), b"\xff\r\n\0\0\0"].concat()).unwrap();
    assert_eq!((log.readings.len(), &log.clips), (20_001, &vec!["Gehen_ü".to_owned()]));
    mentions(log.warnings().collect::<String>(), &["line 20002:"]);
}

#[test]
fn bytes_that_are_not_text_are_named_in_a_take_a_preset_a_rig_and_a_model() {
    let folder = Folder::new();
    let latin = |name: &str, text: &str| folder.write(name, text.chars().map(|c| c as u8).collect::<Vec<_>>());
    let line = r#"{ "segments": [{ "from": 0, "to": 5, "slope": 1, "intercept": 0 }] }"#;
    latin(
        "a.json",
        &format!("{{ \"format\": \"animtune\", \"version\": 1,\n\"name\": \"Füße\", \"locomotion\": {line} }}"),
    );
    latin("take.csv", "time,speed\n0,1\n# Füße\n1,2\n");
    latin(
        "a.bvh",
        "HIERARCHY\nROOT Hüfte\n{\nOFFSET 0 0 0\nCHANNELS 1 Xposition\n}\nMOTION\nFrames: 1\nFrame Time: 0.1\n0\n",
    );
    latin("a.xml", "<hierarchy>\n<!-- Füße -->\n</hierarchy>\n");
    mentions(folder.run(&["check", "a.json"]).ok().err, &["line 2: bytes that are not UTF-8"]);
    mentions(folder.run(&["check", "a.xml"]).err, &["line 2: bytes that are not UTF-8"]);
    mentions(folder.run(&["inspect", "a.bvh"]).ok().err, &["line 2: bytes that are not UTF-8"]);
    let simulated = folder.run(&["simulate", "a.json", "--input", "take.csv"]).ok();
    mentions(simulated.err, &["a.json: line 2: bytes", "take.csv: line 3: bytes"]);
}

fn workbook() -> Vec<u8> {
    let mut book = rust_xlsxwriter::Workbook::new();
    book.add_worksheet().write(0, 0, "Notes on the test").unwrap();
    let sheet = book.add_worksheet().set_name("Run").unwrap();
    sheet.write(1, 1, "Hero").unwrap().write_row(3, 1, ["Play rate (%)", "Speed (cm/s)"]).unwrap();
    for (row, (velocity, rate)) in (4..).zip(PAIRS) {
        sheet.write_row(row, 1, [rate, velocity]).unwrap();
    }
    sheet.write_row(7, 1, ["fast", "3"]).unwrap();
    book.save_to_buffer().unwrap()
}

#[test]
fn a_workbook_is_read_from_the_sheet_that_has_samples() {
    let log = read(workbook()).unwrap();
    let lines: Vec<u32> = log.readings.iter().map(|reading| reading.line).collect();
    assert_eq!((pairs(&log), lines), (PAIRS.to_vec(), vec![5, 6, 7]));
    assert_eq!((log.speed_unit, log.rate_unit), (Some(SpeedUnit::CentimetresPerSecond), Some(RateUnit::Percent)));
    assert_eq!(log.skipped[0].line, 8);
    mentions(read(&workbook()[..900]).unwrap_err(), &["cut short"]);
}

#[test]
fn an_unreadable_row_is_reported_with_its_line() {
    for (text, lines) in [
        ("velocity,anim_speed\n1,2\n2,NaN\n\n3\nx,4\n4,5,5\n5,6\n6,1e999\n7,8 km\n", &[3, 5, 6, 7, 9, 10][..]),
        ("1,2\noops,3\n3,4\n", &[2]),
        ("speed,rate\n\n1,\"2\n3,4\n\n5,6", &[3]),
        ("speed,rate,note\n\n1,2,\"a\nb\"\n\nx,4,\n5,6,\n7,\"", &[6, 8]),
        ("speed: 1\nrate: 2\nspeed: 2\nspeed: 3\nrate: 6\nrate: 8\n", &[3, 6]),
        ("speed=1 km/h rate=2\nspeed=2 furlongs/day rate=3\nspeed=3 km/h rate=4\n", &[2]),
        ("oops,3\n1,2\n3,4\n", &[1]),
        (
            "start\nvelocity=1 animSpeed=2\nvelocity=2 animSpeed=\nvelocity=3 animSpeed=4\nvelocity=NaN animSpeed=4\nvelocity=5",
            &[3, 5, 6],
        ),
        ("{\"speed\":1,\"rate\":2}\n{\"speed\":2,\"rate\":null}\n{\"speed\":3,\"rate\":4}\n{\"speed\":4,\"ra", &[2, 4]),
        ("[\n{\"speed\":1,\"rate\":2},\n{\"speed\":2},\n{\"speed\":3,\"rate\":4}\n]", &[3]),
    ] {
        let log = read(text).unwrap();
        assert_eq!(skipped_lines(&log), lines, "{text:?}");
        assert_eq!(log.readings.len(), 2, "{text:?}");
    }
}

#[test]
fn ambiguous_columns_are_asked_about_and_chosen_by_name_or_number() {
    for text in [
        "a,b,c\n1,2,3\n4,5,6\n",
        "1,2,3\n4,5,6\n",
        "speed=1 speed=2 rate=3\nspeed=4 speed=5 rate=6\n",
        "time,speed\n1,2\n3,4\n",
    ] {
        assert!(matches!(read(text), Err(LogError::AmbiguousColumns(_))), "{text:?}");
    }
    let options =
        LogOptions { velocity_column: Some("C".into()), rate_column: Some("1".into()), ..LogOptions::default() };
    assert_eq!(pairs(&log::parse_text("a,b,c\n1,2,3\n4,5,6\n", &options).unwrap()), [(3.0, 1.0), (6.0, 4.0)]);
}

#[test]
fn a_comma_that_could_be_either_mark_is_asked_about() {
    let text = "speed\trate\n1,250\t2\n2,500\t4\n";
    mentions(read(text).unwrap_err(), &["line 2", "1,250"]);
    for (decimal, first) in [(Decimal::Comma, 1.25), (Decimal::Point, 1250.0)] {
        let options = LogOptions { decimal: Some(decimal), ..LogOptions::default() };
        assert_eq!(log::parse_text(text, &options).unwrap().readings[0].velocity, first);
    }
}

#[test]
fn a_sample_may_name_its_clip_and_a_cell_its_unit() {
    let log = read("clip,speed,rate\nWalk,1 m/s,90%\nRun 2,4 m/s,110%\nRun 2,400 cm/s,110%\n").unwrap();
    assert_eq!(log.samples().iter().map(|sample| sample.clip.as_str()).collect::<Vec<_>>(), ["Walk", "Run 2"]);
    assert_eq!((log.rate_unit, log.skipped[0].line), (Some(RateUnit::Percent), 4));
}

#[test]
fn other_units_are_converted_and_a_bare_number_among_percentages_is_not_trusted() {
    for (unit, metres) in [("km/h", 10.0), ("mph", 16.09344), ("ft/s", 10.9728)] {
        let log = read(format!("Speed ({unit}),rate\n36,1\n")).unwrap();
        near(log.readings[0].velocity, metres, 1e-9);
        mentions(&log.notes[0], &[unit]);
    }
    assert_eq!(read("speed,rate\n1,1.8\n2,90%\n").unwrap().skipped[0].line, 2);
    assert_eq!(
        pairs(&read("velocity=(3.0, 0.0, -4.0) animSpeed=2\nvelocity=(0, 1) animSpeed=1\n").unwrap()),
        [(5.0, 2.0), (1.0, 1.0)]
    );
}

#[test]
fn what_is_no_log_says_what_it_is() {
    mentions(read(" \n").unwrap_err(), &["empty"]);
    mentions(read("velocity,anim_speed\n").unwrap_err(), &["no samples"]);
    mentions(read("speed,rate\nNaN,NaN\n").unwrap_err(), &["line 2", "NaN"]);
    mentions(read("[{\"speed\": 1, \"rate\": 2},\n{\"spe").unwrap_err(), &["cut short"]);
    mentions(read(b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\x01").unwrap_err(), &["binary"]);
    mentions(read(b"glTF\x02\0\0\0").unwrap_err(), &["model"]);
    mentions(read(r#"{ "format": "animtune" }"#).unwrap_err(), &["preset"]);
}

proptest! {
    #![proptest_config(seeded(3000))]

    #[test]
    fn a_cut_or_mangled_log_never_panics(
        form in 0..FORMS.len(),
        changes in prop::collection::vec((any::<prop::sample::Index>(), prop::sample::select("\"\n,;=:[]{}#é−０ 9.".chars().collect::<Vec<_>>())), 0..5),
        cut in any::<prop::sample::Index>(),
    ) {
        let mut text: Vec<char> = FORMS[form].chars().collect();
        changes.iter().for_each(|(at, with)| *at.get_mut(&mut text) = *with);
        let bytes = text.into_iter().collect::<String>().into_bytes();
        for log in [read(&bytes), read(&bytes[..cut.index(bytes.len())])].into_iter().flatten() {
            prop_assert!(log.samples().iter().all(|sample| sample.velocity >= 0.0 && sample.anim_speed.is_finite()));
        }
    }
}

#[test]
fn a_long_log_is_read_to_its_end_as_it_is_at_its_start() {
    for (header, separator, mark) in [
        ("velocity~anim_speed\n", ",", "."),
        ("", " ", "."),
        ("v~rate\n", ";", ","),
        ("A title\n\nspeed~rate\n", "\t", ","),
    ] {
        // Whole numbers at first, so that the start does not show the decimal mark.
        let start = "1~2\r\n2~4\r\n".repeat(10_000);
        let end = "\n# 1,2\nx~y\n1e3~2.5E-1\n2.5 ~7\n+1~2.\n9999999999~1\n１~\"2\"\n1.250~0.5\n";
        let text = format!("{header}{start}{end}").replace('.', mark).replace('~', separator);
        let (log, above) = (read(&text).unwrap(), header.lines().count() + 20_000);
        assert_eq!(pairs(&log)[20_000..], [(1000.0, 0.25), (2.5, 7.0), (1.0, 2.0), (1.0, 2.0), (1.25, 0.5)]);
        assert_eq!(skipped_lines(&log), [above + 3, above + 7], "{separator:?}");
    }
}

#[test]
fn samples_are_found_after_any_number_of_other_lines() {
    let boot = "[0.1] Loaded asset=rock size=412\n".repeat(20_000);
    assert_eq!(
        pairs(&read(format!("{boot}speed=0.5 rate=2.1\nspeed=1 rate=3.4\nspeed=2.25 rate=7.2\n")).unwrap()),
        PAIRS
    );
}

#[test]
#[cfg(target_os = "linux")]
fn a_log_of_40_megabytes_is_fitted_within_a_gibibyte() {
    let folder = Folder::new();
    for rows in ["1,2\n2,4\n", "speed=1.25 rate=2.5\nspeed=2 rate=4\n"] {
        let repeats = 40_000_000 / rows.len();
        folder.write("long.log", rows.repeat(repeats));
        let result = crate::limits::capped(&folder, &["fit", "long.log", "--json"]).ok().json();
        assert_eq!(result["samples"], 2 * repeats);
        near(result["segments"][0]["slope"].as_f64().unwrap(), 2.0, 1e-9);
    }
}
