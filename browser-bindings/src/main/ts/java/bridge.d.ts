/** The bytes of src/main/wat/bridge.wat. */
declare const bridge: Uint8Array;
export default bridge;
