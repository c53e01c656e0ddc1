import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { messageOf } from "../../basics/errors.ts";
import { plural } from "../../basics/units.ts";
import type { SaveReply } from "./protocol.ts";

interface Props {
  readonly program: string;
  /** The player has turned to the form, and the game should wait. */
  onEnter(): void;
  save(name: string): Promise<SaveReply>;
}

export function SaveForm({ program, onEnter, save }: Props): JSX.Element {
  const [name, setName] = useState(() => `${program}-${Date.now().toString(36).slice(-6, -2)}`);
  const [outcome, setOutcome] = useState<{ reply?: SaveReply; error?: string } | "busy">({});
  const submit = async (event: Event): Promise<void> => {
    event.preventDefault();
    onEnter();
    setOutcome("busy");
    try {
      setOutcome({ reply: await save(name.trim()) });
    } catch (error) {
      setOutcome({ error: messageOf(error) });
    }
  };
  const { reply, error } = outcome === "busy" ? {} : outcome;
  return (
    <form onSubmit={submit}>
      <h2>Keep this game as a test</h2>
      <div class="control">
        <input
          aria-label="Case name"
          required
          spellcheck={false}
          value={name}
          onFocus={onEnter}
          onInput={(event) => setName(event.currentTarget.value)}
        />
        <button type="submit" class="primary" disabled={outcome === "busy"}>Save case</button>
      </div>
      <div role="status">
        {outcome === "busy" && <p class="quiet">Replaying it…</p>}
        {error && <p class="bad">{error}</p>}
        {reply && (
          <>
            <p class="good">
              Saved. It replays to the same {plural(reply.frames, "frame")} that you saw.
            </p>
            {reply.files.map((file) => <p key={file} class="mono quiet">{file}</p>)}
            {reply.problems.map((problem) => <p key={problem} class="bad">{problem}</p>)}
          </>
        )}
      </div>
    </form>
  );
}
