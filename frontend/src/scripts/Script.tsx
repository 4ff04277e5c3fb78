export default () => <h1>Script</h1>;
