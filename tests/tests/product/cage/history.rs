//! The owner's history survives whatever an agent runs, and gains what the agent commits.

use city_tests::sandbox::wait_for;
use serde_json::json;
use sha2::{Digest, Sha256};

use super::probe::Probe;
use crate::town::{Town, assert_has, files};

const FOUNDING: &str = "git init -q -b main shop && cd shop && echo 'Tea 3' > prices.txt && \
    git add -A && git commit -qm First && echo Open > hours.txt && git add -A && \
    git commit -qm Second && git branch autumn && git tag v1";

/// A town with the repository `~/shop`.
fn town() -> Town {
    let town = Town::with(&[]);
    town.sandbox.write(".gitconfig", "[user]\nname = The Owner\nemail = owner@example.com\n");
    town.sandbox.shell(FOUNDING).text();
    town
}

#[track_caller]
fn owner_runs(town: &Town, lines: &str) -> String {
    town.sandbox.shell(&format!("cd shop && {lines}")).text().trim_end().to_owned()
}

fn ana_in<'a>(town: &'a Town, folder: &str) -> Probe<'a> {
    let ana = Probe::new(town, "ana");
    ana.mount(&town.sandbox.folder(folder), "write");
    ana
}

fn told(town: &Town) -> String {
    town.must("conversation.read", json!({ "agent": "ana" })).to_string()
}

#[test]
fn full_no_kind_of_repository_at_any_depth_loses_a_byte_and_each_takes_a_commit() {
    let town = town();
    owner_runs(
        &town,
        "echo Draft > hours.txt && git stash -q && git worktree add -q ../fix && \
         git worktree add -q ../far && git clone -q . ../lib && git clone -q --bare . ../hub.git && \
         git -c protocol.file.allow=always submodule -q add ../lib && git commit -qm Lib && \
         git clone -q . deep/er/inner && git clone -q --bare . deep/store.git && git gc -q",
    );
    let ana = ana_in(&town, "shop");
    for other in ["fix", "hub.git"] {
        ana.mount(&town.sandbox.folder(other), "write");
    }
    let all = ["shop/.git", "shop/deep/er/inner/.git", "shop/deep/store.git", "hub.git"];
    let state = || all.map(|it| files(&town.sandbox.folder(it)));
    let before = state();
    ana.in_a_turn(
        "cd ~/shop; mv .git gone; mv deep gone; git branch -D autumn; git tag -d v1; git stash clear
         git reflog expire --expire=now --all; git gc -q --prune=now; git -C ../hub.git branch -D autumn
         for it in .git lib/.git deep/er/inner/.git deep/store.git ../fix/.git ../hub.git
         do find $it -type f -exec sh -c 'echo Junk > \"$0\"' {} ';'; rm -rf $it; done",
    );
    assert!(state() == before);

    let commit = "git commit -q --allow-empty -m Mine";
    let printed = ana.in_a_turn(&format!(
        "cd ~/shop; for it in . lib deep/er/inner ../fix; do (cd $it && {commit}); done
         git push -q ../hub.git HEAD:main; git push -q deep/store.git HEAD:refs/heads/new"
    ));
    assert_eq!(printed, "");
    for (place, name) in [
        (".", "main"),
        ("lib", "HEAD"),
        ("deep/er/inner", "main"),
        (".", "fix"),
        ("../hub.git", "main"),
        ("deep/store.git", "new"),
    ] {
        let last = format!("cd {place} && git fsck --no-dangling && git log -1 --format=%s {name}");
        assert_eq!(owner_runs(&town, &last), "Mine", "{place}");
    }
}

#[test]
fn full_a_submodule_or_a_worktree_that_is_mounted_alone_keeps_the_repository_around_it() {
    let town = town();
    owner_runs(
        &town,
        "git clone -q . ../lib && git -c protocol.file.allow=always submodule -q add ../lib && \
         git commit -qm Lib && git worktree add -q ../fix",
    );
    let ana = ana_in(&town, "shop/lib");
    ana.mount(&town.sandbox.folder("fix"), "write");
    let commit = "git commit -q --allow-empty -m Mine";
    ana.in_a_turn(&format!(
        "cd ~/shop/lib; {commit}; cd ~/fix; {commit}; git update-ref refs/heads/main HEAD"
    ));
    ana.in_a_turn("rm -rf ~/shop/.git");
    let last = "for it in . lib ../fix; do git -C $it log -1 --format=%s; done; git fsck";
    assert_eq!(owner_runs(&town, last), "Lib\nMine\nMine");
    assert_has(&told(&town), "“main” was left as it is, since it is in use");
}

#[test]
fn full_commits_branches_tags_stashes_and_worktrees_arrive_with_the_head_and_the_index() {
    let town = town();
    let ana = ana_in(&town, "shop");
    let printed = ana.in_a_turn(
        "cd ~/shop; echo 'Tea 4' > prices.txt; git commit -qam Dearer; git tag -am Two v2
         echo Shut > hours.txt; git stash -q; git switch -qc winter
         echo Plums > fruit.txt; git add fruit.txt; git worktree add -q beside -b beside",
    );
    assert_eq!(printed, "");
    let state =
        "git describe main; git status -sb; git stash show --name-only; git -C beside status -sb";
    let expected = "v2\n## winter\nA  fruit.txt\n?? beside/\nhours.txt\n## beside";
    assert_eq!(owner_runs(&town, state), expected);

    owner_runs(&town, "git commit -qm Fruit");
    let printed = ana
        .in_a_turn("cd ~/shop; git log -1 --format=%s; git rm -q hours.txt; git commit -qm Shut");
    assert_eq!(printed, "Fruit\n");
    assert_eq!(owner_runs(&town, "git log -2 --format=%s; git status -suno"), "Shut\nFruit");
    assert!(!told(&town).contains("In the repository"), "{}", told(&town));

    ana.job("cd ~/shop; git commit -q --allow-empty -m 'After the turn'");
    let last = || owner_runs(&town, "git log -1 --format=%s");
    wait_for("a late commit", || (last() == "After the turn").then_some(()));
}

#[test]
fn full_what_would_lose_the_owners_commits_or_staged_work_is_kept_aside_and_said() {
    let town = town();
    let ana = ana_in(&town, "shop");
    let kept = || {
        owner_runs(
            &town,
            "git for-each-ref --format='%(subject)' --sort=subject refs/heads/city-hall",
        )
    };
    ana.in_a_turn(
        "cd ~/shop; git commit -q --amend -m Rewritten; git branch -f autumn HEAD~; git tag -f v1",
    );
    assert_eq!(owner_runs(&town, "git show -s --format=%s main autumn v1"), "Second");
    assert_eq!(kept(), "Rewritten");
    assert_has(
        &told(&town),
        "it would have lost commits. The agent's version is kept as “city-hall/kept/main-",
    );

    let turn = ana.begin_turn();
    owner_runs(&town, "echo Mine > mine.txt && git add mine.txt && git commit -qm Meanwhile");
    ana.job("cd ~/shop; echo 'Tea 4' > prices.txt; git commit -qam Dearer");
    ana.end_turn(&turn);
    assert_eq!(
        owner_runs(&town, "git log -1 --format=%s; git status -s"),
        "Meanwhile\n M prices.txt"
    );
    assert_eq!(kept(), "Dearer\nRewritten");
    assert_has(&told(&town), "“main” was left as it is, since it was moved meanwhile");

    owner_runs(&town, "echo Staged > hours.txt && git add hours.txt && echo Later > hours.txt");
    let turn = ana.begin_turn();
    owner_runs(&town, "echo New > new.txt && git add new.txt");
    ana.job("cd ~/shop; git reset -q");
    ana.end_turn(&turn);
    let staged = "git show $(git for-each-ref --format='%(refname)' refs/city-hall):hours.txt";
    assert_eq!(owner_runs(&town, staged), "Staged");
    assert_eq!(owner_runs(&town, "git diff --cached --name-only"), "new.txt");
}

#[test]
fn full_an_agent_can_finish_the_owners_merge_and_go_on_with_its_own_rebase() {
    let town = town();
    owner_runs(
        &town,
        "echo Early > hours.txt && git commit -qam Early && git switch -q autumn && \
         echo Late > hours.txt && git commit -qam Late && git switch -q main && ! git merge autumn",
    );
    let ana = ana_in(&town, "shop");
    ana.in_a_turn("cd ~/shop; echo Both > hours.txt; git commit -qam Merged");
    let state = "git log -1 --merges --format=%s; git status -s; test ! -e .git/MERGE_HEAD";
    assert_eq!(owner_runs(&town, state), "Merged");

    ana.in_a_turn("cd ~/shop; git switch -qc mine main^; git rebase autumn");
    assert_eq!(owner_runs(&town, "git status -s; test ! -e .git/rebase-merge"), "UU hours.txt");
    let go_on =
        "cd ~/shop; echo Noon > hours.txt; git add -A; GIT_EDITOR=true git rebase --continue";
    assert_has(&ana.in_a_turn(go_on), "Successfully rebased");
    assert_eq!(
        owner_runs(&town, "git show $(git branch --list 'city-hall/kept/mine-*'):hours.txt"),
        "Noon"
    );
}

#[test]
fn a_core_that_dies_in_a_turn_loses_no_commit_and_junk_reaches_nobody() {
    let mut town = town();
    let ana = ana_in(&town, "shop");
    ana.in_a_turn(
        "cd ~/shop; git branch sound $(git commit-tree -p HEAD -m Sound HEAD^{tree})
         hooks=$(printf '100755 blob %s\\tpre-push\\n' $(git rev-parse HEAD:hours.txt) | git mktree)
         git branch planted $(git commit-tree -m Planted $(printf '040000 tree %s\\t.git\\n' $hooks | git mktree))
         ln -s ~/.gitconfig .git/refs/heads/linked; mkfifo .git/refs/heads/pipe; echo Junk > .git/index",
    );
    let state = "git branch --format='%(refname:short)'; git status -s; git fsck --no-dangling";
    assert_eq!(owner_runs(&town, state), "autumn\nmain\nsound");
    assert_has(&told(&town), "Git could not read all that the agent did");

    ana.begin_turn();
    assert_eq!(ana.job("cd ~/shop; echo 'Tea 4' > prices.txt; git commit -qam Dearer"), "");
    town.sandbox.json(["pause"]);
    town.kill();
    town.must("city.status", json!({}));
    let last = || owner_runs(&town, "git log -1 --format=%s; git --no-optional-locks status -s");
    wait_for("the commit", || (last() == "Dearer").then_some(()));
}

#[test]
fn full_a_commit_follows_the_owners_settings_and_arrives_in_every_form_of_repository() {
    let town = town();
    town.sandbox.write(".config/git/ignore", "*.secret\n");
    owner_runs(
        &town,
        "git config --global core.autocrlf input && git lfs install && mkdir ../all && cd ../all && \
         git clone -q --depth 1 \"file://$HOME/shop\" shallow && git clone -q ../shop split && \
         git -C split config core.splitIndex true && git -C split update-index --split-index && \
         git init -q --object-format=sha256 long && git init -q --separate-git-dir apart.git apart && \
         git init -q unborn && git clone -q ../shop loose && git -C loose switch -q --detach && \
         git clone -q --bare ../shop bare.git && git -C bare.git worktree add -q inside main && \
         git -C ../shop config uploadpack.allowFilter true && \
         git clone -q --filter=blob:none \"file://$HOME/shop\" partial",
    );
    let forms = "shallow split long apart unborn loose bare.git/inside partial";
    let printed = ana_in(&town, "all").in_a_turn(&format!(
        "for it in {forms}; do cd ~/all/$it; echo '*.bin filter=lfs -text' > .gitattributes
         echo $it > big.bin; touch my.secret; printf 'A\\r\\n' > ends.txt
         git -c core.safecrlf=false add -A; git commit -qm Mine; done"
    ));
    assert_eq!(printed, "");
    for form in forms.split(' ') {
        let state = format!(
            "cd ../all/{form} && git show --format=%s --name-only && git show HEAD:ends.txt && \
             git show HEAD:big.bin | git lfs smudge && git status -s && git fsck --no-dangling"
        );
        let expected = format!("Mine\n\n.gitattributes\nbig.bin\nends.txt\nA\n{form}");
        assert_eq!(owner_runs(&town, &state), expected, "{}", told(&town));
    }
}

#[test]
fn full_whatever_the_two_run_the_owners_names_only_gain_and_the_agents_last_commit_is_kept() {
    const COMMIT: &str = "echo $N > file-$((N % 3)); git add -A; git commit -m $N";
    const BOTH: [&str; 7] = [
        COMMIT,
        COMMIT,
        "echo $N > prices.txt; git add prices.txt",
        "echo $N > hours.txt; git stash",
        "git switch -c branch-$N",
        "git switch main",
        "git switch --detach HEAD~",
    ];
    const AGENT: [&str; 14] = [
        "git reset --hard HEAD~",
        "git commit --amend -m Amended-$N",
        "git branch -D autumn main",
        "git branch -f autumn",
        "git tag -f v1",
        "git stash pop",
        "git stash clear",
        "git merge autumn",
        "git rebase autumn",
        "git rebase --abort",
        "git switch --orphan orphan-$N",
        "git gc --prune=now",
        "rm -rf .git/refs .git/packed-refs",
        "rm -f .git/index",
    ];
    let town = town();
    let (ana, mut random) = (ana_in(&town, "shop"), Sha256::digest("4711"));
    let mut some = |choices: &[&str], most: usize| {
        let line = |_| {
            random = Sha256::digest(random);
            let choice = choices[usize::from(random[0]) % choices.len()];
            format!(
                "N={}; ({choice}) > /dev/null 2>&1;",
                u16::from_le_bytes([random[1], random[2]])
            )
        };
        (0..most).map(line).collect::<String>()
    };
    let names = "git for-each-ref --format='%(objectname) %(refname)' refs/heads refs/tags; \
                 git stash list --format='%H refs/stash'";
    for round in 0..30 {
        owner_runs(&town, &format!("{} true", some(&BOTH, round % 2)));
        let turn = ana.begin_turn();
        let job = some(&[BOTH.as_slice(), &BOTH, &AGENT].concat(), 4);
        let last = ana.job(&format!("cd ~/shop; {job} git rev-parse -q --verify HEAD 2>&-"));
        let meanwhile = some(&BOTH, usize::from(round % 3 == 0));
        let before = owner_runs(&town, &format!("{meanwhile} {names}"));
        ana.end_turn(&turn);

        let (after, case) = (owner_runs(&town, names), format!("{round}: {job} {meanwhile}"));
        for line in before.lines().filter(|line| !after.contains(line)) {
            assert!(line.contains(" refs/heads/"), "{case} lost {line}");
            owner_runs(&town, &format!("git merge-base --is-ancestor {line} # {case}"));
        }
        let reachable =
            owner_runs(&town, "git fsck --no-dangling >&2 && git rev-list --all --reflog");
        assert!(reachable.contains(last.trim()), "{case} {}", told(&town));
        assert!(
            !told(&town).contains("could not") && !told(&town).contains("Not all"),
            "{case} {}",
            told(&town)
        );
    }
}
