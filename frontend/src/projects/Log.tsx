export default () => <h1>Log</h1>;
