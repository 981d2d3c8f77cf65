// The methods and frames that stacks are made of, decoded from what StackData.java wrote.

// Where a method is from. Anything less is not Java, and a library comes after the JDK.
export const NATIVE_METHOD = 1;
export const JDK = 2;
export const LIBRARY = 3;
export const APPLICATION = 4;

/** The colours of those, by their numbers. */
export const OWNERS = [
  { id: "native", label: "native code or the JVM" },
  { id: "jdk", label: "JDK" },
  { id: "jdk", label: "JDK" },
  { id: "library", label: "library" },
  { id: "application", label: "application" },
];

export class Code {
  /** @type {Map<string, number>} by key */
  numbers = new Map();

  /**
   * Adds two methods of the page's own: the root's, and that above stacks with no application.
   * @param {Omit<import("./data.js").Code, "stacks">} code
   * @param {Record<string, ArrayLike<number>>} columns
   */
  constructor(code, columns) {
    this.kinds = code.kinds.map(([id, label]) => ({ id, label }));
    /** @type {typeof code.methods} */
    const all = [...code.methods, ["(outside the application)", "", 0], ["all", "", 0]];
    this.methods = all.map(([name, file, origin], number) => {
      // The key names it in the address. Two libraries may have functions of one name.
      const key = this.numbers.has(name) ? `${name} #${number}` : name;
      this.numbers.set(key, number);
      return { name, file, origin, key };
    });
    this.outsideMethod = code.methods.length;
    this.rootMethod = code.methods.length + 1;
    this.outsideFrame = columns.frameMethods.length;
    /** @type {(column: ArrayLike<number>, last: number) => Int32Array} */
    const withOutside = (column, last) => {
      const numbers = new Int32Array(this.outsideFrame + 1).fill(last);
      numbers.set(column);
      return numbers;
    };
    this.frameMethods = withOutside(columns.frameMethods, this.outsideMethod);
    this.frameLines = withOutside(columns.frameLines, 0);
    this.frameKinds = withOutside(
      columns.frameKinds,
      this.kinds.findIndex(({ id }) => id === "thread"),
    );
  }

  /**
   * As in Cart.java:7.
   * @param {number} method
   * @param {number} line
   */
  place(method, line) {
    const { file } = this.methods[method];
    return file ? `${file}:${line}` : `line ${line}`;
  }

  /**
   * As in a stack trace: shop.Cart.add(Cart.java:7).
   * @param {number} frame
   */
  textOf(frame) {
    const [method, line] = [this.frameMethods[frame], this.frameLines[frame]];
    const { name, file } = this.methods[method];
    return line > 0 ? `${name}(${this.place(method, line)})` : file ? `${name}(${file})` : name;
  }

  /**
   * By frame: 1 if it is of that method, and on that line unless that is zero.
   * @param {number} method
   */
  framesOf(method, line = 0) {
    return Uint8Array.from(this.frameMethods, (own, frame) =>
      Number(own === method && (line === 0 || this.frameLines[frame] === line)),
    );
  }

  /**
   * By frame: 1 if a search finds its method or its line.
   * @param {import("./search.js").Matcher} matches
   */
  framesFound(matches) {
    const byName = this.methods.map(({ name }) => matches(name));
    return Uint8Array.from(this.frameMethods, (method, frame) =>
      Number(byName[method] || matches(this.textOf(frame))),
    );
  }
}

/**
 * A Java method's name without its package.
 * @param {{name: string, origin: number}} method
 */
export function briefName({ name, origin }) {
  return origin >= NATIVE_METHOD ? name.split(".").slice(-2).join(".") : name;
}
