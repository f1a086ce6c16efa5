/** What goes wrong during a call. Each fault says whether it really struck, and only those count. */
import { reloadBridge, rpc, showDialog } from "../support/bridge.ts";
import type { Simulator } from "../support/processes.ts";
import {
  type BridgeProxy,
  cutReply,
  dropReply,
  dropRequest,
  EVERY_TRY,
  type Interceptor,
} from "../support/proxy.ts";
import { below, oneOf } from "./calls.ts";

export interface Stage {
  vred: Simulator;
  proxy: BridgeProxy;
  killServer(): Promise<void>;
  /** Moves the part that only the artist works on. */
  artistWorks(): Promise<void>;
  /** Overwrites one of these changes' targets, if it is of a kind that the artist edits. */
  artistContests(changes: any[]): Promise<boolean>;
}

/** `strike` is called once the fault has happened. The result, if any, tidies up after the call. */
export type Fault = (stage: Stage, strike: () => void) => (() => Promise<unknown>) | undefined;

const SETTERS = [
  "setVisibilityFlag",
  "setTranslation",
  "setRotationAsEuler",
  "setScale",
  "setChoice",
  "applyMaterial",
  "setRoughness",
  "setIntensity",
  "setSelection",
  "setFromAtUpWorld",
  "setText",
];
// The time limit is shortened on the way, so that a stall need not be long.
const IMPATIENT = { timeout_ms: 10 };

function during(interceptor: (stage: Stage) => Interceptor, times = 1): Fault {
  return (stage, strike) => {
    stage.proxy.intercept((forward, request) => {
      strike();
      return interceptor(stage)(forward, request);
    }, times);
    return undefined;
  };
}

/** Gives how many of the injected faults never struck. */
async function heal(vred: Simulator) {
  return Number(await vred.py("print(sim.faults_left())\nsim.heal()"));
}

function inApi(how: "fail" | "ignore", names: string[], isHalfWay: boolean, times: number): Fault {
  return ({ vred, proxy }, strike) => {
    proxy.intercept(async (forward, { args }) => {
      const after = isHalfWay ? below(Math.min(args.changes?.length || 1, 3)) : 0;
      await vred.py(`for name in ${JSON.stringify(names)}: sim.${how}(name, ${after}, ${times})`);
      const reply = await forward();
      if ((await heal(vred)) < names.length * times) strike();
      return reply;
    });
    return undefined;
  };
}

const stallInEdit: Fault = ({ vred, proxy }, strike) => {
  proxy.intercept(async (forward) => {
    await vred.py('sim.stall("beginUndo", 0.025)');
    const reply = await forward(IMPATIENT);
    if ((await heal(vred)) === 0) strike();
    return reply;
  });
  return undefined;
};

const requestComesLate: Fault = ({ vred, proxy }, strike) => {
  let late: (() => Promise<unknown>) | undefined;
  proxy.intercept(async (_, request) => {
    strike();
    late = () => rpc(vred, request.op, request.args, request);
    return undefined;
  }, EVERY_TRY);
  return async () => late?.();
};

export const FAULTS: Record<string, Fault> = {
  "a setter raises": inApi("fail", SETTERS, true, 1),
  "a setter does nothing": inApi("ignore", SETTERS, true, 2),
  "VRED's undo stack raises": (stage, strike) =>
    inApi("fail", [oneOf(["beginMultiCommand", "endMultiCommand", "endUndo"])], false, 1)(stage, strike),
  "a request is dropped": during(() => dropRequest),
  "a reply is dropped": during(() => dropReply),
  "a reply is cut short": during(() => cutReply),
  "every reply is dropped": during(() => dropReply, EVERY_TRY),
  "a request arrives after it was given up": requestComesLate,
  "the main thread stalls before the edit": during(({ vred }) => async (forward) => {
    const answer = await showDialog(vred);
    return forward(IMPATIENT).finally(answer);
  }),
  "the main thread stalls in the edit": stallInEdit,
  "the artist edits another part": during(({ artistWorks }) => async (forward) => {
    await artistWorks();
    return forward();
  }),
  "the artist edits the same part": ({ proxy, artistContests }, strike) => {
    proxy.intercept(async (forward, { args }) => {
      if (await artistContests(args.changes ?? [])) strike();
      return forward();
    });
    return undefined;
  },
};

/** These cost a start of the server, so they are rare. */
export const KILLS: Record<string, Fault> = {
  "the server is killed before the edit": during(
    ({ killServer }) =>
      () =>
        killServer().then(() => undefined),
  ),
  "the server is killed after the edit": during(({ killServer }) => async (forward) => {
    await forward();
    await killServer();
    return undefined;
  }),
};

/** After these nothing earlier can be undone, so they end a round. */
export const swapScene = during(({ vred }) => async (forward) => {
  await vred.py("sim.open()");
  return forward();
});
export const restartBridge = during(({ vred }) => async (forward) => {
  await forward();
  await reloadBridge(vred);
  return undefined;
});
