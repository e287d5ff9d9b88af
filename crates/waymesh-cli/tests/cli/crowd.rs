use std::fs;

use crate::workshop::{Workshop, field};

const CROWD: &str = "crowd level --pairs pairs.txt --seconds 8";

fn head_on() -> Workshop {
    let workshop = Workshop::baked(&field());
    workshop.write("pairs.txt", "-8 1 0 8 1 0\n8 1 0 -8 1 0\n");
    workshop
}

#[test]
fn the_trace_has_every_agent_at_every_step_on_any_threads() {
    let workshop = head_on();
    let traces = [1, 3].map(|threads| {
        let outcome = workshop.json(&format!("{CROWD} --rate 10 --threads {threads} --trace trace.csv"));
        assert_eq!([&outcome["agents"], &outcome["arrived"], &outcome["steps"]], [2, 2, 80]);
        fs::read_to_string(workshop.path("trace.csv")).unwrap()
    });
    let lines: Vec<_> = traces[0].lines().collect();
    assert_eq!((lines[0], lines.len(), &traces[0]), ("step,agent,x,y,z", 161, &traces[1]));
    assert!(lines[160].starts_with("79,1,-7.9") || lines[160].starts_with("79,1,-8"), "{}", lines[160]);
}

#[test]
fn slow_agents_are_still_on_the_way_and_trails_are_drawn() {
    let workshop = head_on();
    let text = workshop.text(&format!("{CROWD} --speed 1 --picture trails.png"));
    assert!(text.starts_with("0 of 2 agents arrived, 2 on the way"), "{text}");
    assert!(fs::read(workshop.path("trails.png")).unwrap().starts_with(b"\x89PNG"));
}

#[test]
fn bad_flags_and_points_off_the_ground_are_refused() {
    let workshop = head_on();
    for flag in ["--speed -1", "--radius nan", "--rate 0", "--picture trails.gif"] {
        workshop.refuses(&format!("{CROWD} {flag}"), &[flag.split(' ').next().unwrap()]);
    }
    workshop.write("pairs.txt", "-8 1 0 8 1 0\n8 1 0 -8 50 0\n");
    workshop.refuses(CROWD, &["pairs.txt", "goal of pair 2", "-8,50,0"]);
}

#[test]
fn a_trace_replaces_only_an_earlier_trace() {
    let workshop = head_on();
    for file in ["pairs.txt", "level.obj", "level/index.bin"] {
        let before = fs::read(workshop.path(file)).unwrap();
        workshop.refuses(&format!("{CROWD} --trace {file}"), &[file, "not an earlier trace"]);
        assert_eq!(fs::read(workshop.path(file)).unwrap(), before);
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_trace_can_go_down_a_pipe() {
    assert!(head_on().text(&format!("{CROWD} --trace /dev/stdout")).starts_with("step,agent,x,y,z\n0,0,"));
}

/// Each agent's x and z at one step of the trace.
fn places_at(step: usize, workshop: &Workshop) -> Vec<[f32; 2]> {
    let trace = fs::read_to_string(workshop.path("trace.csv")).unwrap();
    let rows =
        trace.lines().skip(1).map(|line| line.split(',').map(|it| it.parse().unwrap()).collect::<Vec<f32>>());
    rows.filter(|row| row[0] == step as f32).map(|row| [row[2], row[4]]).collect()
}

#[test]
fn a_heading_gives_each_its_radius_speed_and_group() {
    let workshop = head_on();
    let files = [
        "x1 y1 z1 x2 y2 z2 speed group\n-8 1 -4 8 1 -4 1 a\n-8 1 0 8 1 0 4 a\n-8 1 4 8 1 4 4 b\n",
        "\u{feff}Group;Max Speed (m/s);Radius;x1;y1;z1;x2;y2;z2\r\nred team;1;;-8;1;-4;8;1;-4\r\nred team;4;;-8;1;0;8;1;0\r\n;4;0.7;-8;1;4;8;1;4\r\n",
    ];
    for file in files {
        workshop.write("pairs.txt", file);
        workshop.json(&format!("{CROWD} --trace trace.csv"));
        let [slow, waiting, free] = places_at(239, &workshop)[..] else { panic!("there are three") };
        assert!(
            slow[0] < 0.0 && (waiting[0] - slow[0]).abs() < 1.0 && free[0] > 7.9,
            "{slow:?} {waiting:?} {free:?}"
        );
    }
    workshop.write("pairs.txt", "x1,y1,z1,x2,y2,z2,radius\n-8,1,0,8,1,0,wide\n");
    workshop.refuses(CROWD, &["pairs.txt:2", "radius", "wide"]);
}

#[test]
fn flags_give_formations_and_the_other_orders() {
    let workshop = head_on();
    workshop.write("pairs.txt", "-4 1 0 2 1 0\n-8 1 0 2 1 0\n-8 1 2 2 1 0\n-6 1 -2 2 1 0\n");
    let end = |flags: &str| {
        assert_eq!(workshop.json(&format!("{CROWD} {flags} --trace trace.csv"))["arrived"], 4, "{flags}");
        places_at(239, &workshop)
    };
    let from_goal = |[x, z]: [f32; 2]| (x - 2.0).hypot(z);
    assert!(end("--turn-rate 180").into_iter().all(|it| from_goal(it) < 1.6));
    assert!(end("--formation line").into_iter().all(|[x, _]| (x - 2.0).abs() < 0.2));
    assert!(end("--flee 9").into_iter().all(|it| from_goal(it) >= 9.0));
    for flags in ["--follow 2", "--surround 2"] {
        assert!(end(flags).into_iter().skip(1).all(|it| (2.8..3.5).contains(&from_goal(it))));
    }
    workshop.refuses(&format!("{CROWD} --lock front"), &["--lock", "front"]);
    workshop.refuses(&format!("{CROWD} --area-speed bog=0.5"), &["--area-speed", "bog"]);
    assert_eq!(workshop.json(&format!("{CROWD} --area-speed walk=0.1"))["arrived"], 0);
}
