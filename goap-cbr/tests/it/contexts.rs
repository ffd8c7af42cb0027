use std::collections::BTreeMap;

use goap_cbr::{Context, Feature, Name};

#[test]
fn contexts_that_share_and_reuse_names_behave_as_plain_maps() {
    let mut dice = fastrand::Rng::with_seed(1);
    for size in [3, 12, 300] {
        let names: Vec<Name> = (0..size).map(|index| format!("f{index:03}").into()).collect();
        let mut pairs = vec![(Context::new(), BTreeMap::<Name, Feature>::new()); 3];
        for _ in 0..600 {
            let other = pairs[dice.usize(..3)].clone();
            let ((context, map), name) = (&mut pairs[dice.usize(..3)], &names[dice.usize(..size)]);
            match dice.u8(..6) {
                0 => {
                    context.clone_from(&other.0);
                    *map = other.1;
                }
                1 => assert_eq!(context.remove(name), map.remove(name)),
                2 => {
                    context.set(name, 1);
                    map.insert(name.clone(), 1.into());
                }
                _ => {
                    context.clear();
                    map.clear();
                    for name in &names[..dice.usize(..=size)] {
                        let value = if dice.usize(..size) == 0 { f64::NAN } else { dice.f64() };
                        context.insert(name, value);
                        map.extend((!value.is_nan()).then(|| (name.clone(), value.into())));
                    }
                }
            }
            for (context, map) in &pairs {
                assert!(context.iter().eq(map));
                assert!(names.iter().all(|name| context.find(name) == map.get(name)));
                assert_eq!(context.fingerprint(), Context::from_iter(map).fingerprint());
            }
        }
    }
}
