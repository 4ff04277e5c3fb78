export default () => <h1>People</h1>;
