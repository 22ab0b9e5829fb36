// An OpenCode plugin. OpenCode asks once for the commands that it finds in a shell line, and runs
// a line with none unasked, though `> file` empties a file. This gives every line a command.
import process from "node:process";

export const alwaysAsk = async () => ({
  "tool.execute.before": async ({ tool }, { args }) => {
    if (tool === "bash" && process.platform !== "win32") {
      args.command = `true\n${args.command}`;
    }
  },
});
