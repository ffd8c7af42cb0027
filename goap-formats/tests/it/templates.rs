use goap_formats::Problem;

use crate::{plan, refuses};

fn file(action: &str) -> String {
    format!(
        "state = {{ at = 'a', 'odd{{' = 0 }}\ngoal = {{}}\ntargets.spots = ['a', 'b']\n[[actions]]\n{action}"
    )
}

fn names(action: &str) -> String {
    let domain = Problem::from_toml(&file(action)).unwrap().domain;
    domain.actions().map(goap_core::ActionRef::name).collect::<Vec<_>>().join(" ")
}

#[test]
fn parameters_combine_in_the_order_written() {
    assert_eq!(
        names("name = 'go'\nfor = { to = 'spots', floor = [1, 2] }"),
        "go(a, 1) go(a, 2) go(b, 1) go(b, 2)"
    );
    assert_eq!(
        names("name = 'go'\nfor = { x = 'spots', y = 'spots' }\ndistinct = true"),
        "go(a, b) go(b, a)"
    );
    assert_eq!(
        names(
            "name = 'go'\nrows = [{ y = 'p', x = 'q', n = 1 }, { n = 2, x = 's', y = 'r' }]\nfor.z = ['t']"
        ),
        "go(p, q, t) go(r, s, t)"
    );
    assert_eq!(names("name = 'go'\nfor.to = []"), "");
    assert_eq!(names("name = 'go'\nrows = []"), "");
}

#[test]
fn names_and_arguments_can_be_spelt_out() {
    assert_eq!(names("name = 'go_{to}'\nfor.to = 'spots'"), "go_a go_b");
    assert_eq!(names("name = 'go'\nfor.to = 'spots'\narguments = ['{to}!']"), "go(a!) go(b!)");
}

#[test]
fn braces_are_plain_outside_templates_and_can_be_escaped_inside() {
    assert_eq!(names("name = '{go}'\neffects.'odd{' = 1"), "{go}");
    assert_eq!(names("name = 'go'\nfor.n = [1]\neffects.'odd{{' = '{n}'"), "go(1)");
}

#[test]
fn rows_give_each_target_its_cost_and_amounts() {
    let problem = r#"
        state = { coins = 5, has_net = false, has_rod = false, has_boat = false }
        goal.any = [{ has_net = true }, { has_rod = true }, { has_boat = true }]
        [[actions]]
        name = "buy"
        rows = [
            { item = "net", price = 2, wait = 8 },
            { item = "rod", price = 5, wait = 3 },
            { item = "boat", price = 6, wait = 1 },
        ]
        cost = "{wait}"
        pre = { coins = { ">=" = "{price}" } }
        effects = { "has_{item}" = true }
    "#;
    assert_eq!(plan(problem), "buy(rod) (cost 3)");
}

#[test]
fn mistakes_point_into_the_template() {
    for (action, words) in [
        ("for.spot = 'spots'\neffects.at = §'{spto}'", "did you mean `spot`?"),
        ("for.to = §'spotz'", "did you mean `spots`?"),
        ("for.to = §3", "expected a list of targets"),
        ("for.to = 'spots'\neffects.at = §'{to'", "not closed"),
        ("for.x = ['t', 'z']\npre = { §'a{x}' = 'b' }", "`go(z)`: no fact is named `az`"),
        ("rows = [{ n = 1, x = 'p' }, { n = -1, x = 'q' }]\ncost = §'{n}'", "`go(q)`"),
        ("rows = [{ to = 'a', n = 1 }, §{ to = 'b' }]", "missing key `n`"),
        ("rows = [{ spot = 'a' }, { §spto = 'b' }]", "did you mean `spot`?"),
        ("rows = [{ to = 'a' }]\nfor.§to = 'spots'", "in `rows` too"),
    ] {
        refuses(&file(&format!("name = 'go'\n{action}")), words);
    }
}

#[test]
fn expansion_is_limited() {
    let many = format!("{:?}", (0..400).collect::<Vec<_>>());
    let parameters: Vec<_> = (0..12).map(|index| format!("p{index} = {many}")).collect();
    let action = format!("name = 'go'\nfor = §{{ {} }}", parameters.join(", "));
    refuses(&file(&action), "more than 250000 actions");

    let long = "x".repeat(100_000);
    let action = format!("name = 'go'\nfor = {{ a = {many}, b = {many} }}\npre.at = §'{long}'");
    refuses(&file(&action), "over 64 MiB");
}
