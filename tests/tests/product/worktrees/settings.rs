//! What lands is what the owner's own git would have made.

use serde_json::json;

use super::shop::Shop;
use crate::town::assert_has;

#[test]
fn full_line_ends_ignored_files_attributes_and_the_author_follow_all_the_owners_files() {
    let shop = Shop::new();
    shop.sandbox.write(".config/git/ignore", "*.secret\n");
    shop.sandbox.write(".config/git/config", "[core]\nattributesFile = ~/my attributes\n");
    shop.sandbox.write("my attributes", "*.raw -text\n");
    shop.sandbox.write("work.inc", "[user]\nemail = owner@work.example\n[core]\nautocrlf = true\n");
    shop.owner_runs("git config --global 'includeIf.gitdir:~/shop/.path' ~/work.inc");
    let make = |name: &str| {
        format!("printf 'A\\r\\n' | tee {name}.txt {name}.raw {name}.secret > /dev/null")
    };
    let job = format!("{}; git add -A; git commit -qm Own; {}", make("own"), make("left"));
    let id = shop.done(&job);
    shop.owner_runs("git commit -q --allow-empty -m Meanwhile");
    shop.says(&["merge", &id]);

    let ends = shop.owner_runs("git ls-files --eol 'own*' 'left*' | tr -s ' \\t' ' '");
    let expected = "i/crlf w/crlf attr/-text left.raw\ni/lf w/crlf attr/ left.txt\n\
                    i/crlf w/crlf attr/-text own.raw\ni/lf w/crlf attr/ own.txt";
    assert_eq!(ends, expected);
    let authors =
        shop.owner_runs("git log --min-parents=1 --format='%ae %ce' | uniq -c | tr -s ' '");
    assert_eq!(authors, " 4 owner@work.example owner@work.example");
}

#[test]
fn full_large_files_are_whole_in_the_worktree_pointers_in_history_and_reach_the_remote() {
    let shop = Shop::new();
    shop.owner_runs(
        "git lfs install && git lfs track '*.bin' && echo Logo > logo.bin && git add -A && \
         git commit -qm Logo && git init -q --bare ../hub.git && git remote add origin ../hub.git && \
         git push -q origin main && git config core.hooksPath hooks",
    );
    let id = shop.done(
        "cat logo.bin; echo Own > own.bin; git add -A; git commit -qm Own; echo Left > left.bin",
    );
    assert_eq!(shop.printed(), "Logo\n");
    shop.says(&["push", &id, "--no-pull-request"]);
    assert_eq!(shop.owner_runs("cat ../hub.git/lfs/objects/*/*/* | sort"), "Left\nLogo\nOwn");
    shop.says(&["merge", &id]);
    assert_eq!(shop.owner_runs("cat own.bin left.bin; git status -suno"), "Own\nLeft");
    assert_has(&shop.owner_runs("git show main:left.bin"), "oid sha256:");
    assert_has(&shop.owner_runs("git lfs fsck"), "OK");
}

#[test]
fn full_the_owners_filters_and_drivers_run_and_never_a_version_that_the_agent_wrote() {
    let shop = Shop::new();
    shop.sandbox.write("tools/rot.sh", "tr a-zA-Z n-za-mN-ZA-M\n");
    shop.owner_runs(
        r#"for way in clean smudge; do git config --global filter.rot.$way 'sh "$HOME/tools/rot.sh"'
           git config filter.own.$way 'sh ./flip.sh'; done; git config merge.mine.driver 'echo Both > %A'
           echo 'tr 0-9 9876543210' > flip.sh; git config core.hooksPath hooks; mkdir hooks
           printf '*.rot filter=rot\n*.own filter=own\nhours.txt merge=mine\n' > .gitattributes
           echo Tea > old.rot; git add -A; git commit -qm Filters
           git init -q --bare ../hub.git; git remote add origin ../hub.git"#,
    );
    let id = shop.done(
        r#"cat old.rot; echo Plum > new.rot; echo 12 > new.own; echo Late > hours.txt
           mkdir hooks; printf '#!/bin/sh\necho Ran; touch ran ~/ran\n' | tee flip.sh > hooks/pre-push
           chmod +x hooks/pre-push"#,
    );
    assert_eq!(shop.printed(), "Tea\n");
    shop.owner_runs("echo Early > hours.txt && git commit -qam Early");
    shop.says(&["merge", &id]);
    shop.says(&["push", &id, "--no-pull-request"]);
    let landed =
        "git show main:new.rot main:new.own; cat new.rot new.own hours.txt; find ~ -name ran";
    assert_eq!(shop.owner_runs(landed), "Cyhz\n87\nPlum\n12\nBoth");
}

#[test]
fn full_the_hooks_and_settings_of_a_repository_that_an_agent_made_never_run_outside_the_cage() {
    let shop = Shop::new();
    shop.owner_runs("git init -q --bare ../hub.git && rm -rf .git");
    shop.sandbox.write(
        shop.folder.join("agents/ana/job"),
        r#"cd ~/shop; git init -q -b main; git add -A; git commit -qm First
           git remote add origin ../hub.git; echo '* filter=x' > .git/info/attributes
           git config filter.x.smudge 'touch ~/ran; cat'; git config core.fsmonitor 'touch ~/ran'
           printf '#!/bin/sh\ntouch ~/ran\n' > .git/hooks/pre-push; chmod +x .git/hooks/pre-push"#,
    );
    shop.outcome(&shop.ask("ana", "Begin a repository"));
    let id = shop.done("echo 'Tea 4' > prices.txt");
    shop.says(&["push", &id, "--no-pull-request"]);
    shop.says(&["merge", &id]);
    assert_eq!(shop.owner_runs("cat prices.txt; find ~ -name ran"), "Tea 4");
}

#[test]
fn full_a_sparse_checkout_loses_nothing_outside_it_and_stays_sparse() {
    let shop = Shop::new();
    shop.owner_runs(
        "mkdir near far && echo Near > near/a && echo Far > far/b && git add -A && \
         git commit -qm Two && git sparse-checkout set near",
    );
    let id = shop
        .done("ls -d */; echo Nearer > near/a; git commit -qam Near; mkdir new; echo New > new/c");
    assert_eq!(shop.printed(), "near/\n");
    let changes = shop.must("worktree.changes", json!({ "taskId": id }));
    assert_eq!(changes["branches"][0]["work"]["files"], 2, "{changes}");
    shop.says(&["merge", &id]);
    let after = shop.owner_runs("git show main:far/b main:new/c; cat */*; git status -s");
    assert_eq!(after, "Far\nNew\nNearer");
}

#[test]
fn full_every_commit_that_lands_is_signed_if_the_owner_signs_theirs() {
    let shop = Shop::new();
    shop.owner_runs(
        r#"ssh-keygen -qt ed25519 -N '' -f ~/key; echo "owner@example.com $(cat ~/key.pub)" > ~/signers
           git config --global gpg.format ssh; git config --global user.signingKey ~/key
           git config --global gpg.ssh.allowedSignersFile ~/signers
           git config commit.gpgSign true; git config merge.ff false"#,
    );
    let id = shop.done("echo 'Tea 4' > prices.txt; git commit -qam Dearer; echo Shut > hours.txt");
    assert_eq!(shop.printed(), "");
    shop.says(&["merge", &id]);
    let log = shop.owner_runs("git log --topo-order --format='%G? %s'");
    assert_eq!(log, "G Merge: Raise the prices\nG Raise the prices\nG Dearer\nN First");
    assert_eq!(shop.at_rest(&id)["worktrees"][0]["state"], "removed");
    assert_eq!(shop.owner_runs("git branch --format='%(refname:short)'"), "main");
}

#[test]
fn an_edit_in_the_second_in_which_git_last_looked_is_seen_after_an_agents_commit() {
    let shop = Shop::new();
    shop.owner_runs(
        "git config core.trustctime false; touch -t 202001010000 hours.txt; git add -A
         touch -r hours.txt .git/index",
    );
    shop.sandbox.write(
        shop.folder.join("agents/ana/job"),
        "cd ~/shop; echo 'Tea 4' > prices.txt; git commit -qam Dearer
         echo Shut > hours.txt; touch -t 202001010000 hours.txt",
    );
    shop.outcome(&shop.ask("ana", "Raise the prices"));
    assert_eq!(shop.owner_runs("git log -1 --format=%s; git status -s"), "Dearer\n M hours.txt");
}
