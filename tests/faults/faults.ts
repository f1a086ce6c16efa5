/** What goes wrong during a call. Each fault says whether it really struck, and only those count. */
import { reloadBridge, rpc, showDialog } from "../support/bridge.ts";
import type { Simulator } from "../support/processes.ts";
import { cutReply, dropReply, dropRequest, EVERY_TRY, type Interceptor } from "../support/proxy.ts";
import { type Desk, EDITS, RELOADS, VALUE_EDITS } from "./artist.ts";
import { below, oneOf, type Table } from "./random.ts";

export interface Stage {
  vred: Simulator;
  /** Whether the call is, or may hold, a save. */
  maySave: boolean;
  /** Handles the call's first request that writes; with `anyStep`, perhaps a later one of a plan. */
  intercept(interceptor: Interceptor, options?: { times?: number; anyStep?: boolean; ops?: RegExp }): void;
  /** Called once the fault has happened. */
  strike(): void;
  killServer(): Promise<void>;
  artistInterferes(actions: Table<Desk, string>): Promise<void>;
  bridgeRestarted(): void;
}

/** Arms a fault. The result, if any, runs once the call has been given up. */
type Fault = (stage: Stage) => (() => Promise<unknown>) | undefined;

const SETTERS = [
  "setVisibilityFlag",
  "setTranslation",
  "setRotationAsEuler",
  "setScale",
  "setChoice",
  "setName",
  "applyMaterial",
  "setRoughness",
  "setIntensity",
  "setSelection",
  "setFromAtUpWorld",
  "setText",
  "saveFile",
];
// The time limit is shortened on the way, so that a stall need not be long.
const IMPATIENT = { timeout_ms: 10 };

function during(interceptor: (stage: Stage) => Interceptor, { times = 1, anyStep = true } = {}): Fault {
  return (stage) => {
    const striking: Interceptor = (forward, request) => {
      stage.strike();
      return interceptor(stage)(forward, request);
    };
    stage.intercept(striking, { times, anyStep });
    return undefined;
  };
}

/** Gives how many of the injected faults never struck. */
async function heal(vred: Simulator) {
  return Number(await vred.py("print(sim.faults_left())\nsim.heal()"));
}

function inApi(how: "fail" | "ignore", names: string[], isHalfWay: boolean, times: number): Fault {
  return ({ vred, intercept, strike }) => {
    const share = below(3);
    const failing: Interceptor = async (forward, { args }) => {
      const after = isHalfWay ? share % ((args.edits ?? args.changes)?.length || 1) : 0;
      await vred.py(`for name in ${JSON.stringify(names)}: sim.${how}(name, ${after}, ${times})`);
      const reply = await forward();
      if ((await heal(vred)) < names.length * times) strike();
      return reply;
    };
    intercept(failing, { anyStep: true });
    return undefined;
  };
}

function stallIn(name: string, ops?: RegExp): Fault {
  return ({ vred, intercept, strike }) => {
    const stalling: Interceptor = async (forward) => {
      await vred.py(`sim.stall("${name}", 0.025)`);
      const reply = await forward(IMPATIENT);
      // On a busy machine the shortened limit may pass before the stall begins, which is as slow a VRED.
      if ((await heal(vred)) === 0 || reply?.includes("REQUEST_TIMEOUT")) strike();
      return reply;
    };
    intercept(stalling, { ops });
    return undefined;
  };
}

const requestComesLate: Fault = ({ vred, intercept, strike }) => {
  let late: (() => Promise<unknown>) | undefined;
  const holding: Interceptor = async (_, request) => {
    strike();
    late = () => rpc(vred, request.op, request.args, request);
    return undefined;
  };
  intercept(holding, { times: EVERY_TRY });
  return async () => late?.();
};

function artistFirst(actions: Table<Desk, string>): Fault {
  return during(
    ({ artistInterferes }) =>
      (forward) =>
        artistInterferes(actions).then(() => forward()),
    { anyStep: false },
  );
}

export type Faults = Table<Stage, ReturnType<Fault>>;

export const FAULTS: Faults = {
  "a setter raises": [12, inApi("fail", SETTERS, true, 1)],
  "a setter does nothing": [12, inApi("ignore", SETTERS, true, 2)],
  "VRED's undo stack raises": [
    8,
    (stage) => inApi("fail", [oneOf(["beginMultiCommand", "endMultiCommand", "endUndo"])], false, 1)(stage),
  ],
  "a request is dropped": [12, during(() => dropRequest)],
  "a reply is dropped": [12, during(() => dropReply)],
  "a reply is cut short": [12, during(() => cutReply)],
  "every reply is dropped": [12, during(() => dropReply, { times: EVERY_TRY })],
  "a request arrives after it was given up": [6, requestComesLate],
  "the main thread stalls before the edit": [
    6,
    during(({ vred }) => async (forward) => {
      const answer = await showDialog(vred);
      return forward(IMPATIENT).finally(answer);
    }),
  ],
  "the main thread stalls in the edit": [8, stallIn("beginUndo")],
  "a save is slow": [60, (stage) => oneOf(stage.maySave ? [stallIn("saveFile", /^save/)] : [])(stage)],
  "the artist changes a value": [12, artistFirst(VALUE_EDITS)],
  "the artist changes the scene": [16, artistFirst(EDITS)],
  "the scene is swapped": [2, artistFirst(RELOADS)],
  "the bridge is restarted": [
    2,
    during(({ vred, bridgeRestarted }) => async (forward) => {
      await forward();
      await reloadBridge(vred);
      bridgeRestarted();
      return undefined;
    }),
  ],
};

/** These cost a start of the server, so they are rare. */
export const KILLS: Faults = {
  "the server is killed before the edit": [
    1,
    during(
      ({ killServer }) =>
        () =>
          killServer().then(() => undefined),
    ),
  ],
  "the server is killed after the edit": [
    1,
    during(({ killServer }) => async (forward) => {
      await forward();
      await killServer();
      return undefined;
    }),
  ],
};
